include "subgraph.mzn";

predicate solve_connected(array[int] of int: from, array[int] of int: to, array[int] of var bool: ns, array[int] of var bool: es);

% Unlike the solver's own, this holds only if some node is chosen and each chosen edge has both its ends.
predicate fzn_connected(array[int] of $$N: from, array[int] of $$N: to, array[$$N] of var bool: ns, array[int] of var bool: es) =
  exists(ns) /\ subgraph(from, to, ns, es) /\
  let { int: shift = 1 - min(index_set(ns)) } in
  solve_connected([n + shift | n in from], [n + shift | n in to], ns, es);
