predicate solve_diffn(array[int] of var int: x, array[int] of var int: y, array[int] of var int: dx, array[int] of var int: dy);

% Here even a rectangle with no area may not lie inside another.
predicate fzn_diffn(array[int] of var int: x, array[int] of var int: y, array[int] of var int: dx, array[int] of var int: dy) =
  if forall(i in index_set(x))(lb(dx[i]) > 0 /\ lb(dy[i]) > 0) then solve_diffn(x, y, dx, dy)
  else forall(i, j in index_set(x) where i < j)(
    x[i] + dx[i] <= x[j] \/ y[i] + dy[i] <= y[j] \/ x[j] + dx[j] <= x[i] \/ y[j] + dy[j] <= y[i]
  ) endif;
