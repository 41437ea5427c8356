"""Judge a model, alone (lint) or against another (diff)."""
