mod edits;
mod strategies;
mod transforms;
