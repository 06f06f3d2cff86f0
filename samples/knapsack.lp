\ What to take on a hike. Each variable is 1 if the thing is packed.
Maximize
 worth: 40 tent + 22 stove + 30 water + 35 food + 12 camera + 25 guitar + 15 map
Subject To
 weight: 6 tent + 3 stove + 4 water + 5 food + 2 camera + 7 guitar + map <= 15
 cooking: food - stove <= 0
Binary
 tent stove water food camera guitar map
End
