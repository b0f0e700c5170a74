mod edits;
mod poses;
mod strategies;
mod transforms;
