predicate gecode_circuit(int: first, array[int] of var int: next);  % Gecode's own
int: n;
array[1..n, 1..n] of int: distance;
array[1..n] of var 1..n: next;
constraint gecode_circuit(1, next);
solve :: int_search(next, dom_w_deg, indomain_min) minimize sum(town in 1..n)(distance[town, next[town]]);
