from rulener.cli import main

main()
