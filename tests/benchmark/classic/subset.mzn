array[int] of int: weights;
int: target;
array[index_set(weights)] of var 0..1: take;
constraint sum(i in index_set(weights))(weights[i] * take[i]) = target;
solve satisfy;
