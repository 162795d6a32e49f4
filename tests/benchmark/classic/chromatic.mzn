int: n;
int: m;
array[1..m, 1..2] of int: edges;
array[1..n] of var 1..16: colour;
constraint forall(e in 1..m)(colour[edges[e, 1]] != colour[edges[e, 2]]);
solve :: int_search(colour, dom_w_deg, indomain_min) minimize max(colour);
