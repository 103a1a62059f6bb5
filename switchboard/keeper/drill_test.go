//go:build drill && unix

package keeper_test

import "testing"

const (
	killRounds = 20
	loginAge   = promisedAge
)

func TestDrillLoginsSurviveKills(t *testing.T) { TestALoginSurvivesAShutdownAndACrash(t) }
