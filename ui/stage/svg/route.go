package svg

import (
	"slices"
	"strings"
)

// Route is a line through some corners, which are rounded by at most Radius.
type Route struct {
	Corners []Point
	Radius  float64
}

// Through returns the route by these corners.
func Through(radius float64, corners ...Point) Route { return Route{slices.Compact(corners), radius} }

// Reversed returns the same line, run the other way.
func (r Route) Reversed() Route {
	r.Corners = slices.Clone(r.Corners)
	slices.Reverse(r.Corners)
	return r
}

// bend returns where the curve at corner i begins and ends. Two curves share the leg between them.
func (r Route) bend(i int) (in, out Point) {
	along := func(j int) Point {
		length, most := r.Corners[i].Distance(r.Corners[j]), 0.5
		if j == 0 || j == len(r.Corners)-1 {
			most = max(0, 1-headLength/length)
		}
		return r.Corners[i].Toward(r.Corners[j], min(r.Radius/length, most))
	}
	return along(i - 1), along(i + 1)
}

// Outline returns the route as a path's d attribute.
func (r Route) Outline() string {
	var d strings.Builder
	last := len(r.Corners) - 1
	d.WriteString("M" + r.Corners[0].String())
	for i := 1; i < last; i++ {
		in, out := r.bend(i)
		d.WriteString("L" + in.String() + "Q" + r.Corners[i].String() + " " + out.String())
	}
	return d.String() + "L" + r.Corners[last].String()
}

// At returns the point that lies the given share of the way along.
func (r Route) At(share float64) Point {
	points, length := r.flatten(), 0.0
	for i := 1; i < len(points); i++ {
		length += points[i-1].Distance(points[i])
	}
	left := length * share
	for i := 1; i < len(points); i++ {
		leg := points[i-1].Distance(points[i])
		if left < leg {
			return points[i-1].Toward(points[i], left/leg)
		}
		left -= leg
	}
	return points[len(points)-1]
}

func (r Route) flatten() []Point {
	const pieces = 6
	points, last := append(make([]Point, 0, len(r.Corners)*(pieces+1)), r.Corners[0]), len(r.Corners)-1
	for i := 1; i < last; i++ {
		in, out := r.bend(i)
		for k := range pieces + 1 {
			t := float64(k) / pieces
			points = append(points, in.Toward(r.Corners[i], t).Toward(r.Corners[i].Toward(out, t), t))
		}
	}
	return append(points, r.Corners[last])
}

const headLength = 8

// Head returns the outline of an arrowhead at the route's end. Size 1 suits a bold line.
func (r Route) Head(size float64) string {
	n := len(r.Corners)
	if n < 2 {
		return ""
	}
	tip, from := r.Corners[n-1], r.Corners[n-2]
	base := tip.Toward(from, size*headLength/tip.Distance(from))
	dx, dy := (tip.Y-base.Y)*0.55, (base.X-tip.X)*0.55
	return "M" + tip.String() + "L" + Point{base.X + dx, base.Y + dy}.String() + "L" + Point{base.X - dx, base.Y - dy}.String() + "Z"
}
