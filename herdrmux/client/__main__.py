"""`python -m herdrmux.client SOCKET TOKEN`: what the server has an attaching caller become."""

import sys

from herdrmux.client.main import main

sys.exit(main(sys.argv[1], sys.argv[2]))
