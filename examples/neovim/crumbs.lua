-- Connects Neovim to the project's daemon. :CrumbsReady fills the quickfix list
-- with the ready issues, and a message names each issue that becomes ready.
local status = vim.fn.system({ 'cr', 'daemon', 'status', '--json' })
if vim.v.shell_error ~= 0 or not vim.json.decode(status).running then return end

local pipe, unread, waiting, last_id = (vim.uv or vim.loop).new_pipe(), '', {}, 0

local function call(method, params, use)
  last_id = last_id + 1
  waiting[last_id] = use
  pipe:write(vim.json.encode({ jsonrpc = '2.0', id = last_id, method = method, params = params }) .. '\n')
end

local function receive(message)
  if message.error then
    vim.notify(message.error.message, vim.log.levels.ERROR)
  elseif waiting[message.id] then
    waiting[message.id](message.result)
    waiting[message.id] = nil
  elseif message.method == 'changed' and #message.params.became_ready > 0 then
    vim.notify('Ready: ' .. table.concat(message.params.became_ready, ' '))
  end
end

pipe:connect(vim.json.decode(status).socket, function()
  pipe:read_start(vim.schedule_wrap(function(_, data)
    local lines = vim.split(unread .. (data or ''), '\n')
    unread = table.remove(lines)
    for _, line in ipairs(lines) do receive(vim.json.decode(line)) end
  end))
end)
call('subscribe')

vim.api.nvim_create_user_command('CrumbsReady', function()
  call('ready', { fields = { 'id', 'title' } }, function(issues)
    vim.fn.setqflist(vim.tbl_map(function(i) return { text = i.id .. ' ' .. i.title } end, issues))
    vim.cmd('copen')
  end)
end, {})
