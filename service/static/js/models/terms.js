// Plain words for the keys of a model's card. A key that is missing here is shown as it is spelled.

export const METRICS = {
  accuracy: ["Accuracy", "Share of right calls. Higher is better."],
  auc: ["AUC", "How well it ranks. Higher is better."],
  log_loss: ["Log loss", "Punishes sure mistakes. Lower is better."],
  brier: ["Brier score", "Mean squared error. Lower is better."],
  calibration_error: ["Calibration error", "Gap from the diagonal. Lower is better."],
};

export const FACTS = { model: "Model", split: "Held-out rows", words: "Distinct words" };

export const PARTS = {
  train: "Training",
  validation: "Validation",
  test: "Held out for the test",
  tracking_only: "An older season, for the tracking fields alone",
  indexed: "Indexed",
  repeats_dropped: "Left out: repeats",
  seen_by_parent: "Not tested on: the starting model had seen them",
};

export const CANDIDATES = {
  parent: "The starting model",
  adapted: "Adapted to these rows",
  "from nothing": "Trained on these rows alone",
};

export const SETTINGS = {
  C: "Freedom of the weights (C)",
  alpha: "Smoothing of counts",
  min_df: "Fewest texts a feature needs",
  min_coverage: "Share of known words needed",
  scale: "Factor on the starting model's log-odds",
  shift: "Added to its log-odds",
  base_rate: "Answer for an unknown text",
};
