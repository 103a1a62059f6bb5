// Command bpbench times bp beside the floor and its peers, on one browser
// build and in interleaved runs, and prints the ratios against the targets.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strings"
)

// suite is one feature's rows.
type suite struct {
	name string
	run  func(*bench)
}

var suites = []suite{
	{"profiles", benchProfiles},
	{"pages", benchPages},
	{"steps", benchSteps},
	{"keeper", benchKeeper},
	{"loads", benchLoads},
	{"mcp", benchMCP},
	{"commands", benchCommands},
	{"cold-start", benchColdStart},
	{"clone", benchClone},
	{"looker", benchLooker},
	{"live-view", benchLiveView},
	{"state", benchState},
	{"tui", benchTUI},
}

func main() {
	bp := flag.String("bp", "bin/bp", "the bp to time")
	floor := flag.String("floor", "bin/floor", "the program built from cmd/bpbench/floor")
	scale := flag.Float64("scale", 1, "multiply every row's number of rounds")
	only := flag.String("only", "", "run only these suites, separated by commas")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	failed := false
	for _, suite := range suites {
		if *only != "" && !slices.Contains(strings.Split(*only, ","), suite.name) {
			continue
		}
		fmt.Printf("\n## %s\n", suite.name)
		if err := runSuite(ctx, suite, *bp, *floor, *scale); err != nil {
			fmt.Fprintf(os.Stderr, "bpbench: %s: %v\n", suite.name, err)
			failed = true
		}
	}
	stop()
	if failed {
		os.Exit(1)
	}
}
