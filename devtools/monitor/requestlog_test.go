package monitor

import (
	"strconv"
	"testing"

	"github.com/mafredri/cdp/protocol/network"
)

func TestEndlessRequestsLeaveTheLogBounded(t *testing.T) {
	m := &Monitor{requests: newRequestLog()}
	const total = 20_000
	for i := range total {
		id := network.RequestID(strconv.Itoa(i))
		m.requests.addSentHeaders(&network.RequestWillBeSentExtraInfoReply{RequestID: "never begun " + id})
		m.requests.begin(nil, &network.RequestWillBeSentReply{RequestID: id, Request: network.Request{URL: "http://a.test/" + string(id)}})
		if i == 10 || i > total/2 {
			m.responded(nil, &network.ResponseReceivedReply{RequestID: id, Response: network.Response{Status: 500}})
		}
		m.requests.finish(nil, &network.LoadingFinishedReply{RequestID: id})
	}
	log := &m.requests
	if len(log.items) != maxRequests || len(log.chains) > 2*maxRequests || log.dropped != total-maxRequests || len(m.problems.items) != maxProblems {
		t.Errorf("%d requests, %d chains, %d dropped and %d problems", len(log.items), len(log.chains), log.dropped, len(m.problems.items))
	}
	if first, last := log.items[0].url, log.items[maxRequests-1].url; first != "http://a.test/10" || last != "http://a.test/19999" {
		t.Errorf("it has kept %s to %s, not the first failure and the newest", first, last)
	}
}
