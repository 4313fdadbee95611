// Command slotlab is a Redis Cluster that you can see inside.
package main

func main() {}
