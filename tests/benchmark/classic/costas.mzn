predicate all_different_int(array[int] of var int: x);  % Gecode's own, which some MiniZinc libraries take apart
int: n;
array[1..n] of var 1..n: dot;
constraint all_different_int(dot);
constraint forall(d in 1..n - 2)(all_different_int([dot[i + d] - dot[i] | i in 1..n - d]));
solve :: int_search(dot, input_order, indomain_min) satisfy;
