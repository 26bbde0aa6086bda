local messages = {}
vim.notify = function(text) table.insert(messages, text) end
dofile(vim.env.EXAMPLE)

vim.cmd('CrumbsReady')
assert(vim.wait(10000, function() return #vim.fn.getqflist() > 0 end), 'no ready issue came')
assert(vim.fn.getqflist()[1].text == 't-a Crème brûlée')
vim.fn.system({ 'cr', 'create', '--id', 't-vim', 'From Neovim' })
assert(vim.wait(10000, function() return messages[1] == 'Ready: t-vim' end), 'no change came')

-- Neovim's own JSON-RPC client, which frames with Content-Length.
local client = vim.lsp.rpc.start
local address = 'UNIX-CONNECT:' .. vim.env.CRUMBS_SOCKET
client = vim.fn.has('nvim-0.10') == 1 and client({ 'socat', '-', address }, {}) or client('socat', { '-', address }, {})
local title
client.request('show', { id = 't-a' }, function(_, issue) title = issue.title end)
assert(vim.wait(10000, function() return title == 'Crème brûlée' end), 'no reply came')
vim.cmd('qall!')
