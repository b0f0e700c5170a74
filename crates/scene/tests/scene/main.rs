mod edits;
mod instances;
mod poses;
mod strategies;
mod transforms;
