"""The plane's scenarios under other balls: Lp from the cross to the square, and the elastic net."""
