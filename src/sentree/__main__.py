from sentree.cli.main import main

main()
