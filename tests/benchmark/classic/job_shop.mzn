int: n;
array[1..n, 1..n] of int: machine;
array[1..n, 1..n] of int: time;
array[1..n, 1..n] of var 0..sum(time): start;
constraint forall(j in 1..n, s in 1..n - 1)(start[j, s] + time[j, s] <= start[j, s + 1]);
constraint forall(j, k, s, t in 1..n where j < k /\ machine[j, s] = machine[k, t])(
    start[j, s] + time[j, s] <= start[k, t] \/ start[k, t] + time[k, t] <= start[j, s]);
solve minimize max(j in 1..n)(start[j, n] + time[j, n]);
