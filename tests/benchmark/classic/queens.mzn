predicate all_different_int(array[int] of var int: x);  % Gecode's own, which some MiniZinc libraries take apart
int: n;
array[1..n] of var 1..n: queen;
constraint forall(slope in [0, 1, -1])(all_different_int([queen[r] + slope * r | r in 1..n]) :: domain);
solve :: int_search(queen, first_fail, indomain_median) satisfy;
