from honcho_audit.cli.main import main

main()
