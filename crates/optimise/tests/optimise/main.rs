mod budgets;
mod images;
mod meshes;
mod models;
mod promises;
