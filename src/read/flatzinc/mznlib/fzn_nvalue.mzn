predicate solve_count_distinct(array[int] of var int: x, var int: n);

predicate fzn_nvalue(var int: n, array[int] of var int: x) = solve_count_distinct(x, n);
