"""Rock-paper-scissors: the rules, and the strategies that the robot can play."""
