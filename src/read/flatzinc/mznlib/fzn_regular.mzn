predicate solve_regular(array[int] of var int: x, int: symbols, array[int] of int: next, array[int] of int: final);

% The start changes its number with the first state.
predicate fzn_regular(array[int] of var int: x, int: Q, int: S, array[int, int] of int: d, int: q0, set of int: F) =
  let { array[0..Q] of int: own = array1d(0..Q, [if q = q0 then 1 elseif q = 1 then q0 else q endif | q in 0..Q]) }
  in solve_regular(x, S, [own[d[own[q], s]] | q in 1..Q, s in 1..S], [own[q] | q in F]);
