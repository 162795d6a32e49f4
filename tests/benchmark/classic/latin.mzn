predicate all_different_int(array[int] of var int: x);  % Gecode's own, which some MiniZinc libraries take apart
int: n;
array[1..n, 1..n] of int: given;
array[1..n, 1..n] of var 1..n: cell;
constraint forall(r, c in 1..n where given[r, c] != 0)(cell[r, c] = given[r, c]);
constraint forall(i in 1..n)(all_different_int(cell[i, ..]) :: domain /\ all_different_int(cell[.., i]) :: domain);
solve :: int_search(array1d(cell), dom_w_deg, indomain_min) satisfy;
