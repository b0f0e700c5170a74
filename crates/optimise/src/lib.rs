//! Makes glTF files small, and audits them against budgets.
