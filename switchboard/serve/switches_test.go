package serve_test

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/gorilla/websocket"
	ps "github.com/shirou/gopsutil/v4/process"

	"bp/cmd/bp/bptest"
	"bp/devtools/browsertest"
)

// switchUnderLoad switches to and fro while clients work at the root. Each
// command leaves, in the browser that runs it, the number of the last switch
// that had returned when it was sent, so one with a lost reply is caught too.
func switchUnderLoad(t *testing.T, p pair, switches int) {
	const midSwitch = -1
	names := []string{"a", "b"}
	var returned, answered atomic.Int64
	stamp := func(socket *websocket.Conn) error {
		number := returned.Load()
		_, err := call(socket, "Runtime.evaluate", map[string]string{"expression": fmt.Sprintf("void (self.stamps ??= new Set()).add(%d)", number)})
		if err == nil && number != midSwitch {
			answered.Store(number)
		}
		return err
	}
	ctx, stop := context.WithCancel(t.Context())
	var clients sync.WaitGroup
	defer clients.Wait()
	defer stop()
	for range 4 {
		clients.Go(func() {
			for turn := 0; ctx.Err() == nil; turn++ {
				if socket, err := dialWith(websocket.Dialer{}, p.root+"/devtools/page/"+p.tabs[names[turn%2]]); err == nil {
					for err == nil && ctx.Err() == nil {
						err = stamp(socket)
					}
					_ = socket.Close()
				}
			}
		})
	}
	pinned := dial(t, p.root+"/p/a/cdp")

	relay := &ps.Process{Pid: int32(server(t, p.User).Process.PID)}
	var filesBefore, memoryBefore int
	for number := 1; number <= switches; number++ {
		waiting, err := dialWith(websocket.Dialer{}, p.root+"/devtools/page/"+p.tabs[names[(number-1)%2]])
		bptest.Check(t, err)
		returned.Store(midSwitch)
		p.Run("switch", names[number%2])
		returned.Store(int64(number))
		if stamp(waiting) == nil {
			t.Fatalf("switch %d left a connection to the old browser", number)
		}
		_ = waiting.Close()
		browsertest.Eventually(t, "a client to reach the new browser", func() bool { return answered.Load() == int64(number) })
		if number == switches/3 {
			filesBefore, memoryBefore = usage(t, relay)
		}
	}
	files, memory := usage(t, relay)
	stop()
	clients.Wait()
	t.Logf("open files %d, then %d; memory %d KB, then %d KB", filesBefore, files, memoryBefore>>10, memory>>10)
	if files > filesBefore+20 || memory > memoryBefore+6<<20 && !browsertest.Race { // the detector's own memory grows
		t.Error("the switchboard grows")
	}

	wantReply(t, pinned, "in a")
	for parity, name := range names {
		stamps := browsertest.Eval[[]int](t, p.Start(name).Endpoint, p.tabs[name], "[...stamps].filter(number => number > 0)")
		for _, number := range stamps {
			if number%2 != parity {
				t.Errorf("a command sent after switch %d ran in the old browser", number)
			}
		}
		if len(stamps) < switches/2 {
			t.Errorf("%s ran commands after only %d switches", name, len(stamps))
		}
	}
}

func usage(t *testing.T, process *ps.Process) (files, memory int) {
	open, err := process.NumFDs()
	bptest.Check(t, err)
	info, err := process.MemoryInfo()
	bptest.Check(t, err)
	return int(open), int(info.RSS)
}
