package campaign

import (
	"testing"

	"github.com/memfuzz/memfuzz/gen"
)

func TestVariantsGetAThirdOfTheBlocks(t *testing.T) {
	p := Plan{Configs: make([]gen.Config, 10), Variants: 6}
	const blocks = 180
	ofVariants := 0
	for block := range uint64(blocks) {
		config, round := p.locate(block * gen.BlockSize)
		if got := p.firstIndex(config, round); got != block*gen.BlockSize {
			t.Fatalf("block %d is round %d of %d, which starts at %d", block, round, config, got)
		}
		if p.isVariant(config) {
			ofVariants++
		}
	}
	if ofVariants != blocks/3 {
		t.Errorf("the variants get %d of %d blocks", ofVariants, blocks)
	}
}

func TestARunWithoutVariantsKeepsItsPrograms(t *testing.T) {
	if !BeganWithoutVariants([]byte(`{"subjects":[]}`)) || BeganWithoutVariants([]byte(`{"variants":2}`)) {
		t.Error("the saved state is misread")
	}
	p := Plan{Configs: make([]gen.Config, 5)}
	if got := p.firstIndex(2, 3); got != 17*gen.BlockSize {
		t.Errorf("got %d", got)
	}
}
