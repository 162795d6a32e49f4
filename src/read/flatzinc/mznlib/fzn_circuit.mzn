predicate solve_circuit(array[int] of var int: next, int: first);

% In the standard decomposition no node follows itself, not even a lone one.
predicate fzn_circuit(array[int] of var int: x) =
  if length(x) <= 1 then length(x) = 0 else solve_circuit(x, min(index_set(x))) endif;
