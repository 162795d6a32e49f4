predicate all_different_int(array[int] of var int: x);  % Gecode's own, which some MiniZinc libraries take apart
int: n;
array[1..n] of var 0..n * n: mark;
constraint mark[1] = 0 /\ mark[2] < mark[n] - mark[n - 1];
constraint forall(i in 1..n - 1)(mark[i] < mark[i + 1]);
constraint all_different_int([mark[j] - mark[i] | i, j in 1..n where i < j]) :: bounds;
solve :: int_search(mark, input_order, indomain_min) minimize mark[n];
