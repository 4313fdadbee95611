module github.com/slotlab/slotlab

go 1.26
