"""The HTTP service. It never imports training code, scikit-learn or a dataframe library."""
