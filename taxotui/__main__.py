from taxotui.cli import main

main()
