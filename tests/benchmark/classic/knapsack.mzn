int: n;
array[1..3, 1..n] of int: sizes;
array[1..n] of int: values;
array[1..n] of var 0..1: take;
constraint forall(row in 1..3)(sum(i in 1..n)(sizes[row, i] * take[i]) <= sum(sizes[row, ..]) div 2);
solve maximize sum(i in 1..n)(values[i] * take[i]);
