import sys

from argsmith.cli import main

sys.exit(main())
