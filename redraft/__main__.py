from redraft.launcher import main

main()
