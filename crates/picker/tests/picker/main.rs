mod brute_force;
mod changes;
mod drops;
mod features;
mod neighbours;
mod pointer;
mod rays;
mod scenes;
