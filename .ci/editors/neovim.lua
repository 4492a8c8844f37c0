-- Opens the guide, has another program make the commit that is given as the argument, and takes the quick fix.
local function wait_for(what, test)
  assert(vim.wait(60000, test, 20), 'gave up waiting for ' .. what)
end

local published = false
vim.api.nvim_create_autocmd('DiagnosticChanged', { callback = function() published = true end })
vim.cmd.edit('AGENTS.md')
wait_for('the first check', function() return published end)
assert(#vim.diagnostic.get(0) == 0, 'a true guide was underlined')

assert(vim.system({ 'sh', '-c', arg[1] }):wait().code == 0, 'the commit failed')
wait_for('the underline', function()
  local found = vim.diagnostic.get(0)
  return #found == 1 and found[1].message:find('Move sessions to the login module', 1, true) ~= nil
end)
local found = vim.diagnostic.get(0)[1]
io.write(found.message, '\n')
local underlined = vim.api.nvim_buf_get_text(0, found.lnum, found.col, found.end_lnum, found.end_col, {})[1]
assert(underlined == 'src/auth/session.ts', 'the underline is under ' .. underlined)

vim.api.nvim_win_set_cursor(0, { found.lnum + 1, 0 })
vim.lsp.buf.code_action({ apply = true, filter = function(action) return action.isPreferred end })
wait_for('the repair', function() return vim.bo.modified and #vim.diagnostic.get(0) == 0 end)
vim.cmd('silent write')
