git init
cr init --prefix shop
cr create --id shop-cart --type epic "Shopping cart"
cr create --parent shop-cart "Store the cart" --verify "test -f cart.go"
cr create --parent shop-cart "Show the total" --depends-on shop-cart.1
cr ready                       # shop-cart.1, since shop-cart.2 waits for it
cr claim --next                # of racing claimers, exactly one wins
touch cart.go
cr close shop-cart.1           # runs the verify command first, and frees shop-cart.2
cr daemon start                # optional: the same answers, from memory
export CRUMBS_ACTOR=agent-1
id=$(cr claim --next | cut -f1)
cr phase complete "$id" cook --payload '{"intent":"Add up the prices"}'
cr phase complete "$id" serve --payload '{"verdict":"needs_changes","summary":"Tax is missing"}'
cr phase last-verdict "$id"
cr phase complete "$id" cook --payload '{"intent":"Add the tax"}'
cr phase complete "$id" serve --payload '{"verdict":"approved"}'
cr close "$id" --reason "The total includes tax"
cr daemon stop
git add .crumbs && git commit -m "Start a tracker"   # only the config; the logs are ignored
cr sync                        # run it in each clone, whenever you want to exchange changes
