mod brute_force;
mod changes;
mod drops;
mod pointer;
mod rays;
mod scenes;
