package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"time"
)

const floorName = "floor"

// contender is one way to do a row's work. Only run is timed.
type contender struct {
	name   string
	run    func()
	before func()
}

// figure is one contender's result.
type figure struct {
	name  string
	value float64
}

// race times the contenders in shuffled, interleaved rounds after one to warm
// up, and returns their medians in milliseconds. bp goes first in the list.
func (b *bench) race(rounds int, contenders ...contender) []figure {
	rounds = max(3, int(float64(rounds)*b.scale))
	samples := make([][]float64, len(contenders))
	for round := range rounds + 1 {
		for _, i := range rand.Perm(len(contenders)) {
			if contenders[i].before != nil {
				contenders[i].before()
			}
			began := time.Now()
			contenders[i].run()
			if round > 0 {
				samples[i] = append(samples[i], milliseconds(time.Since(began)))
			}
		}
	}
	figures := make([]figure, len(contenders))
	for i, contender := range contenders {
		figures[i] = figure{contender.name, median(samples[i])}
	}
	return figures
}

func milliseconds(d time.Duration) float64 {
	return float64(d) / float64(time.Millisecond)
}

func median(samples []float64) float64 {
	return slices.Sorted(slices.Values(samples))[len(samples)/2]
}

// target judges bp's figure, the first, against the others.
type target func(figures []figure) (verdict string, met bool)

// nearFloor is the target where the browser leaves no room to beat a peer by much.
func nearFloor() target {
	return atMostTimes(1.5, floorName)
}

// atMostTimes wants bp at most so many times the named figure.
func atMostTimes(limit float64, name string) target {
	return func(figures []figure) (string, bool) {
		ratio := figures[0].value / figures[slices.IndexFunc(figures, func(f figure) bool { return f.name == name })].value
		return fmt.Sprintf("%.2fx %s (at most %gx)", ratio, name, limit), ratio <= limit
	}
}

// fasterThanPeers wants bp so many times faster than the fastest peer.
func fasterThanPeers(factor float64) target {
	return func(figures []figure) (string, bool) {
		best := bestPeer(figures)
		ratio := best.value / figures[0].value
		return fmt.Sprintf("%.2fx faster than %s (at least %gx)", ratio, best.name, factor), ratio >= factor
	}
}

// atMostOfPeers wants bp at most a share of the smallest peer.
func atMostOfPeers(share float64) target {
	return func(figures []figure) (string, bool) { return atMostTimes(share, bestPeer(figures).name)(figures) }
}

// noSlowerThanPeer wants bp to take at most the time of the peer that is fastest on small work.
func noSlowerThanPeer() target { return atMostTimes(1, "agent-browser") }

func atMost(limit float64) target {
	return func(figures []figure) (string, bool) {
		return fmt.Sprintf("at most %g", limit), figures[0].value <= limit
	}
}

func atLeast(limit float64) target {
	return func(figures []figure) (string, bool) {
		return fmt.Sprintf("at least %g", limit), figures[0].value >= limit
	}
}

func bestPeer(figures []figure) figure {
	best := figure{value: math.Inf(1)}
	for _, peer := range figures[1:] {
		if peer.name != floorName && peer.value < best.value {
			best = peer
		}
	}
	return best
}

// report prints a row: the work, every figure, and each target as met or missed.
func report(work, unit string, figures []figure, targets ...target) {
	var values, verdicts []string
	for _, figure := range figures {
		decimals := 0
		if figure.value < 100 && figure.value != math.Trunc(figure.value) {
			decimals = 1
		}
		if figure.value < 1 && decimals > 0 {
			decimals = 2
		}
		values = append(values, fmt.Sprintf("%s %.*f", figure.name, decimals, figure.value))
	}
	for _, judge := range targets {
		verdict, met := judge(figures)
		if met {
			verdicts = append(verdicts, verdict+": met")
		} else {
			verdicts = append(verdicts, verdict+": **missed**")
		}
	}
	fmt.Printf("| %s | %s | %s |\n", work+", "+unit, strings.Join(values, ", "), strings.Join(verdicts, "; "))
}
