package main

import (
	"context"
	"fmt"
	"strconv"
	"testing"

	"bp/devtools/browsertest/gitea"
)

// asTest lets a test's fixture serve the benchmark. It has only the methods that fixtures use.
type asTest struct {
	testing.TB
	b   *bench
	ctx context.Context
}

func (asTest) Helper()                           {}
func (t asTest) Context() context.Context        { return t.ctx }
func (t asTest) Cleanup(undo func())             { t.b.cleanup(undo) }
func (asTest) Fatal(args ...any)                 { must(fmt.Errorf("%s", fmt.Sprint(args...))) }
func (asTest) Fatalf(format string, args ...any) { must(fmt.Errorf(format, args...)) }

// stepper acts and then sees the result, as an agent does at each step of a task.
type stepper struct {
	pageTool
	// look is the command that shows the result, if the action does not.
	look         []string
	calls, bytes int
}

func (p *pageBench) step(s *stepper, args ...string) {
	for _, command := range [][]string{args, s.look} {
		if command != nil {
			stdout, stderr := p.outputs(s.first[0], append(s.first[1:len(s.first):len(s.first)], command...)...)
			s.calls, s.bytes = s.calls+1, s.bytes+len(stdout)+len(stderr)
		}
	}
}

// benchSteps works in Gitea. The peer follows each action with its snapshot of the controls alone.
func benchSteps(b *bench) {
	ctx, stop := context.WithCancel(b.ctx)
	site := gitea.Start(asTest{b: b, ctx: ctx})
	b.cleanup(stop)
	p := &pageBench{bench: b, site: site.URL}
	p.startTools()
	steppers := []*stepper{{pageTool: p.tools[0]}, {pageTool: p.tools[2], look: []string{"snapshot", "-i"}}}
	for _, s := range steppers {
		p.do(s.pageTool, "open", site.URL+"/user/login")
		p.do(s.pageTool, "fill", "#user_name", "ann")
		p.do(s.pageTool, "fill", "#password", site.Password)
		p.do(s.pageTool, "press", "Enter")
		p.await(s, "#navbar .avatar")
	}

	race := func(work string, rounds int, start string, task func(s *stepper), timeTarget []target, bytesShare float64) {
		var contenders []contender
		for _, s := range steppers {
			contenders = append(contenders, contender{name: s.name, run: func() { task(s) }, before: func() {
				p.do(s.pageTool, "eval", `document.querySelectorAll("form").forEach(form => form.remove())`) // or Gitea asks whether to leave
				p.do(s.pageTool, "open", site.URL+start)
				p.do(s.pageTool, "screenshot", "shot.png") // by then the page has been drawn
				p.do(s.pageTool, "snapshot")
				s.calls, s.bytes = 0, 0
			}})
		}
		report(work, "ms", p.race(rounds, contenders...), timeTarget...)
		var calls, bytes []figure
		for _, s := range steppers {
			calls, bytes = append(calls, figure{s.name, float64(s.calls)}), append(bytes, figure{s.name, float64(s.bytes)})
		}
		report(work, "calls", calls)
		report(work, "bytes", bytes, atMostOfPeers(bytesShare))
	}
	round := 0
	race("three steps in Gitea's form for an issue", 15, "/ann/notes/issues/new", func(s *stepper) {
		round++
		p.step(s, "fill", "#issue_title", "Title "+strconv.Itoa(round))
		p.step(s, "fill", "textarea.markdown-text-editor", "It does not work.")
		p.step(s, "click", "#navbar .dropdown:has(.avatar)")
	}, []target{fasterThanPeers(3)}, 0.1)
	race("four steps that file an issue in Gitea", 9, "/ann/notes/issues", func(s *stepper) {
		p.step(s, "click", "a.issue-list-new")
		p.await(s, "#issue_title")
		p.step(s, "fill", "#issue_title", "A title")
		p.step(s, "fill", "textarea.markdown-text-editor", "It does not work.")
		p.step(s, "click", "#new-issue button.primary")
		p.await(s, ".issue-title")
	}, nil, 0.25)
}

// await is for the peer, whose action does not wait for the page that it leads to. Its calls and bytes are not counted.
func (p *pageBench) await(s *stepper, selector string) {
	if s.look != nil {
		p.do(s.pageTool, "wait", selector)
	}
}
