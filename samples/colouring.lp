\ Colour the mainland of Australia in three colours, so that no neighbours match.
Minimize
Subject To
 WA: WA_red + WA_green + WA_blue = 1
 NT: NT_red + NT_green + NT_blue = 1
 SA: SA_red + SA_green + SA_blue = 1
 Q: Q_red + Q_green + Q_blue = 1
 NSW: NSW_red + NSW_green + NSW_blue = 1
 V: V_red + V_green + V_blue = 1
 WA_NT_red: WA_red + NT_red <= 1
 WA_NT_green: WA_green + NT_green <= 1
 WA_NT_blue: WA_blue + NT_blue <= 1
 WA_SA_red: WA_red + SA_red <= 1
 WA_SA_green: WA_green + SA_green <= 1
 WA_SA_blue: WA_blue + SA_blue <= 1
 NT_SA_red: NT_red + SA_red <= 1
 NT_SA_green: NT_green + SA_green <= 1
 NT_SA_blue: NT_blue + SA_blue <= 1
 NT_Q_red: NT_red + Q_red <= 1
 NT_Q_green: NT_green + Q_green <= 1
 NT_Q_blue: NT_blue + Q_blue <= 1
 SA_Q_red: SA_red + Q_red <= 1
 SA_Q_green: SA_green + Q_green <= 1
 SA_Q_blue: SA_blue + Q_blue <= 1
 SA_NSW_red: SA_red + NSW_red <= 1
 SA_NSW_green: SA_green + NSW_green <= 1
 SA_NSW_blue: SA_blue + NSW_blue <= 1
 SA_V_red: SA_red + V_red <= 1
 SA_V_green: SA_green + V_green <= 1
 SA_V_blue: SA_blue + V_blue <= 1
 Q_NSW_red: Q_red + NSW_red <= 1
 Q_NSW_green: Q_green + NSW_green <= 1
 Q_NSW_blue: Q_blue + NSW_blue <= 1
 NSW_V_red: NSW_red + V_red <= 1
 NSW_V_green: NSW_green + V_green <= 1
 NSW_V_blue: NSW_blue + V_blue <= 1
Binary
 WA_red WA_green WA_blue
 NT_red NT_green NT_blue
 SA_red SA_green SA_blue
 Q_red Q_green Q_blue
 NSW_red NSW_green NSW_blue
 V_red V_green V_blue
End
