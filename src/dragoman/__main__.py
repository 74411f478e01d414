from dragoman.cli.app import main

main()
