from arde.cli import main

main()
