//! Limits that a delivery must stay within.

use serde::Serialize;

use crate::Audit;

/// The most that a file may cost.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Budget {
    /// What flags and documents call it.
    pub name: &'static str,
    /// See [`Audit::bytes`].
    pub bytes: u64,
    /// See [`Audit::triangles`].
    pub triangles: u64,
    /// See [`Audit::draws`].
    pub draws: u64,
    /// See [`Audit::image_side`].
    pub image_side: u64,
}

/// One cost of a file beside its limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BudgetCheck {
    /// The field of [`Audit`] and [`Budget`].
    pub name: &'static str,
    /// What the file costs.
    pub value: u64,
    /// What it may cost.
    pub limit: u64,
}

impl BudgetCheck {
    /// Whether the limit is passed.
    pub fn is_over(&self) -> bool {
        self.value > self.limit
    }
}

impl Budget {
    /// The budgets, which come from Khronos's 3D Commerce guidelines. The first is the default.
    pub const ALL: [Self; 3] = [
        Self { name: "web", bytes: 3_000_000, triangles: 250_000, draws: 100, image_side: 2048 },
        Self { name: "mobile-ar", bytes: 3_000_000, triangles: 150_000, draws: 20, image_side: 2048 },
        Self { name: "banner", bytes: 500_000, triangles: 30_000, draws: 5, image_side: 512 },
    ];

    /// The budget of this name, or else the default.
    pub fn named(name: &str) -> Self {
        Self::ALL.into_iter().find(|budget| budget.name == name).unwrap_or(Self::ALL[0])
    }

    /// Sets each of a file's costs beside its limit.
    pub fn check(&self, audit: &Audit) -> [BudgetCheck; 4] {
        [
            BudgetCheck { name: "bytes", value: audit.bytes, limit: self.bytes },
            BudgetCheck { name: "triangles", value: audit.triangles, limit: self.triangles },
            BudgetCheck { name: "draws", value: audit.draws, limit: self.draws },
            BudgetCheck { name: "image_side", value: audit.image_side, limit: self.image_side },
        ]
    }
}
