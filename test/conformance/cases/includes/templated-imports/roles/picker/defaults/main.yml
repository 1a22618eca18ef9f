picked: chosen
