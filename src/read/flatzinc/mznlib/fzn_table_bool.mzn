predicate solve_table_bool(array[int] of var bool: x, array[int] of bool: rows);

predicate fzn_table_bool(array[int] of var bool: x, array[int, int] of bool: t) =
  if length(x) = 0 then true else solve_table_bool(x, array1d(t)) endif;
